"""The link between a browser and its kernel, in the servers that diagkit starts."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class Unbuffered(ZMQChannelsWebsocketConnection):
    """Sends each message at once. Nagle's algorithm would add up to 40 ms to a slider's step."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
