"""Text, pictures and exports."""
