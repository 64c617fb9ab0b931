"""The compiled simulation. It trusts its input: everything is checked before it gets here."""
