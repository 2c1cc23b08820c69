# Exact.
dimension: dbo.DimScenario
source: {table: stg.DimScenario}
business_key: {ScenarioName: string(50)}
surrogate_key: {name: ScenarioKey, type: int}
