"""The structure of a Markdown file: its front matter, headings and fences."""
