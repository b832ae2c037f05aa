"""The `spatial-gen` command, run from a checkout."""

from spatial_gen.cli import program

if __name__ == "__main__":
    program()
