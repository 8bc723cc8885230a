"""A proxy on loopback that makes a store on this machine answer as late as a distant one."""

import socket
import socketserver
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

BUFFER_BYTES = 1 << 20


@dataclass
class Delay:
    """What each request waits for. It may be changed while the proxy runs."""

    milliseconds: int = 0


def start_proxy(store_port: int, delay: Delay, stops: ExitStack) -> int:
    """Returns the port of a proxy that holds back the start of each request. It limits no bandwidth."""

    class Connection(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", store_port)) as store:
                for end in (store, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                # In HTTP/1.1 the two sides take turns, so a request starts with the first bytes after an answer.
                answered = threading.Event()
                answered.set()
                answers = threading.Thread(target=relay, args=(store, self.request, answered, None), daemon=True)
                answers.start()
                relay(self.request, store, answered, delay)
                answers.join()

    class Proxy(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 256

    proxy = stops.enter_context(Proxy(("127.0.0.1", 0), Connection))
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    stops.callback(proxy.shutdown)
    return proxy.server_address[1]


def relay(source: socket.socket, target: socket.socket, answered: threading.Event, delay: Delay | None) -> None:
    """Passes on requests, each after a delay, or with None answers. When either side leaves, both are ended."""
    buffer = memoryview(bytearray(BUFFER_BYTES))
    with suppress(OSError):
        while count := source.recv_into(buffer):
            if delay is None:
                answered.set()
            elif answered.is_set():
                answered.clear()
                time.sleep(delay.milliseconds / 1000)
            target.sendall(buffer[:count])
    for end in (source, target):
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
