"""Trees and scored cases as text, and trees back from C5.0's model files."""
