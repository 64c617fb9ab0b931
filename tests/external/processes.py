"""What the tests of engines' processes share."""

import psutil

LONG_ENOUGH = 200  # seconds, for any machine; no test waits this long unless it fails


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
