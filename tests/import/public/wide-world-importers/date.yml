# Exact.
dimension: Dimension.Date
source: {table: Integration.Date_Staging}
business_key: {Date: date}
surrogate_key: false
columns:
  Day Number: {type: int, scd: 1, nullable: false}
  Day: {type: string(10), scd: 1, nullable: false}
  Month: {type: string(10), scd: 1, nullable: false}
  Short Month: {type: string(3), scd: 1, nullable: false}
  Calendar Month Number: {type: int, scd: 1, nullable: false}
  Calendar Month Label: {type: string(20), scd: 1, nullable: false}
  Calendar Year: {type: int, scd: 1, nullable: false}
  Calendar Year Label: {type: string(10), scd: 1, nullable: false}
  Fiscal Month Number: {type: int, scd: 1, nullable: false}
  Fiscal Month Label: {type: string(20), scd: 1, nullable: false}
  Fiscal Year: {type: int, scd: 1, nullable: false}
  Fiscal Year Label: {type: string(10), scd: 1, nullable: false}
  ISO Week Number: {type: int, scd: 1, nullable: false}
