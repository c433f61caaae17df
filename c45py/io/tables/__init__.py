"""Tables in other formats, which `import` turns into applications."""
