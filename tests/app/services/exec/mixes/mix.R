# Everyday linear algebra in R. It prints a number for each result. Usage: Rscript mix.R N
n <- as.integer(commandArgs(TRUE)[1])
set.seed(1)
a <- matrix(runif(n * n) - 0.5, n)
s <- crossprod(a) + n * diag(n)
b <- a %*% s
r <- chol(s)
results <- c(list(b, solve(s, b), solve(s), r, chol2inv(r), backsolve(r, b), qr.R(qr(a)), coef(lm(b[, 1] ~ a[, 1:(n / 2)]))),
             eigen(s), svd(a), eigen(a, only.values = TRUE)[1])
cat(sprintf("%.12g\n", sapply(results, function(result) sum(abs(result)))), sep = "")
