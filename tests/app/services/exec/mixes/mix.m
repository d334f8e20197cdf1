% Everyday linear algebra in Octave. It prints a number for each result. Usage: octave-cli mix.m N
n = str2double(argv(){end});
rand("state", 1);
a = rand(n) - 0.5;
s = a' * a + n * eye(n);
b = a * s;
z = (a + 1i * b) * (b + 1i * a);
[q, r] = qr(a);
[vectors, values] = eig(s);
[u, singular, v] = svd(a);
results = {b, z, (a + n * eye(n)) \ b, s \ b, inv(s), chol(s), q, r, vectors, values, u, singular, v, eig(a), a(:, 1:n/4) \ b};
printf("%.12g\n", cellfun(@(result) sum(abs(result(:))), results));
