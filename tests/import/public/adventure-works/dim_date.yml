# Exact.
dimension: dbo.DimDate
source: {table: stg.DimDate}
business_key: {FullDateAlternateKey: date}
surrogate_key: {name: DateKey, type: int, strategy: given, from: DateKey}
columns:
  DayNumberOfWeek: {type: smallint, scd: 1, nullable: false}
  EnglishDayNameOfWeek: {type: string(10), scd: 1, nullable: false}
  SpanishDayNameOfWeek: {type: string(10), scd: 1, nullable: false}
  FrenchDayNameOfWeek: {type: string(10), scd: 1, nullable: false}
  DayNumberOfMonth: {type: smallint, scd: 1, nullable: false}
  DayNumberOfYear: {type: smallint, scd: 1, nullable: false}
  WeekNumberOfYear: {type: smallint, scd: 1, nullable: false}
  EnglishMonthName: {type: string(10), scd: 1, nullable: false}
  SpanishMonthName: {type: string(10), scd: 1, nullable: false}
  FrenchMonthName: {type: string(10), scd: 1, nullable: false}
  MonthNumberOfYear: {type: smallint, scd: 1, nullable: false}
  CalendarQuarter: {type: smallint, scd: 1, nullable: false}
  CalendarYear: {type: smallint, scd: 1, nullable: false}
  CalendarSemester: {type: smallint, scd: 1, nullable: false}
  FiscalQuarter: {type: smallint, scd: 1, nullable: false}
  FiscalYear: {type: smallint, scd: 1, nullable: false}
  FiscalSemester: {type: smallint, scd: 1, nullable: false}
