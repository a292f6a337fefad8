"""What the editor does with files, apart from its pages."""
