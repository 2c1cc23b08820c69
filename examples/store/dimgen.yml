dialects: [postgres, dbt]
dbt: {adapters: [postgres]}
