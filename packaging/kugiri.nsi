; The Windows installer. build.py defines VERSION, FOLDER, ICON and TARGET. It needs no administrator.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name Kugiri
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\Kugiri"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Kugiri"
; This folder is on every user's PATH, which can therefore be left alone.
!define COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\kugiri.cmd"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\kugiri-window.exe"

!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

LangString RUNNING ${LANG_ENGLISH} "Close Kugiri, and then try again."
LangString RUNNING ${LANG_JAPANESE} "Kugiri を終了してから、もう一度お試しください。"

; Only what was installed is removed, since a project may have been saved beside it.
!macro RemoveProgram
    retry:
    ClearErrors
    Delete "$INSTDIR\kugiri-window.exe"
    Delete "$INSTDIR\kugiri.exe"
    IfErrors 0 removable
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(RUNNING) /SD IDCANCEL IDRETRY retry
    Abort
    removable:
    RMDir /r "$INSTDIR\_internal"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath "$DOCUMENTS" ; where the shortcut starts, and so where file dialogs do
    CreateShortcut "$SMPROGRAMS\Kugiri.lnk" "$INSTDIR\kugiri-window.exe"
    ; A variable stands for the user's name, which the console's code page may be unable to spell.
    FileOpen $0 "${COMMAND}" w
    FileWrite $0 '@"%LOCALAPPDATA%\Programs\Kugiri\kugiri.exe" %*$\r$\n'
    FileClose $0

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Kugiri
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\kugiri-window.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\Kugiri.lnk"
    Delete "${COMMAND}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
