"""Look at what waits on stdin without taking it from the shell loop or hook that may own it."""

import ctypes
import os
import socket
import stat
import sys

_AS_MUCH_AS_A_PIPE_HOLDS = 1 << 16


def start_of_stdin() -> bytes | None:
    """None where the system cannot look without reading. Stdin must be ready."""
    mode = os.fstat(0).st_mode
    if stat.S_ISREG(mode):
        return os.pread(0, _AS_MUCH_AS_A_PIPE_HOLDS, os.lseek(0, 0, os.SEEK_CUR))
    if stat.S_ISSOCK(mode):
        with socket.socket(fileno=os.dup(0)) as connection:
            return connection.recv(_AS_MUCH_AS_A_PIPE_HOLDS, socket.MSG_PEEK)
    if stat.S_ISFIFO(mode):
        return _start_of_pipe() if sys.platform == "linux" else None
    return b""


def _start_of_pipe() -> bytes | None:
    """tee(2) copies from one pipe to another, and leaves the first as it was."""
    reader, writer = os.pipe()
    try:
        size = ctypes.c_size_t(_AS_MUCH_AS_A_PIPE_HOLDS)
        copied = ctypes.CDLL(None).tee(0, writer, size, 0)
        if copied < 0:
            return None
        return os.read(reader, copied) if copied else b""
    finally:
        os.close(reader)
        os.close(writer)
