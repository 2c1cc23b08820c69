dialects: [tsql, postgres]
