"""Result records as text, JSON, HTML and SVG."""
