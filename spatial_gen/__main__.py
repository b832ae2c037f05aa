"""The `spatial-gen` command, run as `python -m spatial_gen`."""

from spatial_gen.cli import program

if __name__ == "__main__":
    program()
