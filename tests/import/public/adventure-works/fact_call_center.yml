# Exact.
fact: dbo.FactCallCenter
source: {table: stg.FactCallCenter}
key: {DateKey: lookup, Shift: string(20)}
surrogate_key: {name: FactCallCenterID, type: int}
columns:
  WageType: {type: string(15), nullable: false}
  LevelOneOperators: {type: smallint, nullable: false}
  LevelTwoOperators: {type: smallint, nullable: false}
  TotalOperators: {type: smallint, nullable: false}
  Calls: {type: int, nullable: false}
  AutomaticResponses: {type: int, nullable: false}
  Orders: {type: int, nullable: false}
  IssuesRaised: {type: smallint, nullable: false}
  AverageTimePerIssue: {type: smallint, nullable: false}
  ServiceGrade: {type: double, nullable: false}
  Date: timestamp
lookups:
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: Date}, missing: fail}
