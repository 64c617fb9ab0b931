"""What results say: learning curves and advice."""
