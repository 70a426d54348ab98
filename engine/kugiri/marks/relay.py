from kugiri.relay import Relay

__all__ = ["Relay"]
