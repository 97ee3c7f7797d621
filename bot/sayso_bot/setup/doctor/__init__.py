"""`sayso doctor`: checks of the whole set-up. None of them changes anything."""
