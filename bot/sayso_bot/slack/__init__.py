"""All Bolt: listeners, pure builders of cards and modals, delivery."""
