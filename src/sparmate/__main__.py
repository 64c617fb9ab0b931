"""`python -m sparmate` is the `sparmate` command."""

from sparmate.cli.main import main

main()
