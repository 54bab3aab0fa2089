"""The report of a study: its ranking, tables, plots and page, all from the stored records."""
