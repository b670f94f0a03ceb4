#!/usr/bin/env python
from abstrackr_plus.cli import main

if __name__ == "__main__":
    main()
