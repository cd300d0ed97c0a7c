"""Tables with a header: text, workbooks and Parquet."""
