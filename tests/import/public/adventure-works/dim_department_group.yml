# Exact.
dimension: dbo.DimDepartmentGroup
source: {table: stg.DimDepartmentGroup}
business_key: {DepartmentGroupName: string(50)}
surrogate_key: {name: DepartmentGroupKey, type: int}
lookups:
  ParentDepartmentGroupKey: {dimension: dbo.DimDepartmentGroup, match: {DepartmentGroupName: ParentDepartmentGroupName}, scd: 1, missing: fail, when_null: keep}
