"""The `oihan` command."""

import signal
import sys

from oihan import _native


def main() -> None:
    # Python would only see Ctrl-C once the command had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["oihan", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
