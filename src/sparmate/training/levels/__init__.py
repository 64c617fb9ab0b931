"""Training's closing step: personas, and weak versions of their plans for the levels below full strength."""
