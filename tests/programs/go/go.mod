module churn

go 1.16
