"""What results say: learning curves, balance and advice."""
