"""Reads tables as people save them: format, header, column types and roles."""
