import sys

from adagate.cli import main

sys.exit(main())
