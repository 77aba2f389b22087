headroom:
  limits:
    daily-spend:
      amount: 300000
      per: day
      zone: Asia/Seoul
    one-per-buyer:
      amount: 1
