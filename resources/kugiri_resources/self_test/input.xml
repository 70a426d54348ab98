<texts>
<text>海が青い。</text>
<text>The sea is blue.</text>
</texts>
