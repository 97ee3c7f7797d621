"""What helps an engineer to set Sayso up: `sayso init`, the manifest and `sayso doctor`."""
