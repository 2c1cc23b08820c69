dialects: [dbt]
