# Everyday linear algebra in Julia. It prints a number for each result. Usage: julia mix.jl N
using LinearAlgebra, Random
n = parse(Int, ARGS[1])
a = rand(Xoshiro(1), n, n) .- 0.5
s = a'a + n * I
b = a * s
for result in (b, (a + im * b) * (b + im * a), s \ b, inv(s), cholesky(s) \ b, Matrix(qr(a).Q), eigen(Symmetric(s))..., svd(a)...,
               eigvals(a))
    println(sum(abs, result))
end
