dialects: [spark]
spark: {format: iceberg, load: two_step}
