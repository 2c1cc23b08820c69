dbt: {project: released}
