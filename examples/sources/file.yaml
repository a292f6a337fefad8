# Alerts for each row of stock.csv that runs low. No model is called.
sources:
  stock:
    type: file
    path: stock.csv
    id: sku
triggers:
  - name: low_stock
    type: threshold
    watch: stock.left < stock.reorder_at
    every: 1h
    message: "Only {{ item.left }} of {{ item.name }} are left."
