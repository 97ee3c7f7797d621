"""All Procrastinate: what runs later, and the worker."""
