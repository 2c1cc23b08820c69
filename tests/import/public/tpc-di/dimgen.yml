dialects: [tsql]
