# Two authorities, a server's certificate, and a client's keys in every format that psql reads.
umask 077
authority() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout $1.key -out $1.crt -subj /CN=$1; }
sign() { openssl req -new -key $1.key -subj /CN=$2 | openssl x509 -req -CA ca.crt -CAkey ca.key -CAcreateserial -out $1.crt; }
authority ca
authority other
openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out server.key
openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ec.key
openssl genpkey -algorithm RSA -out rsa.key
openssl genpkey -algorithm ED25519 -out ed.key
sign server localhost
for key in ec rsa ed; do sign $key holder; done

secret='-passout pass:sesame'
for key in ec rsa; do
  openssl pkey -in $key.key -traditional -out $key-old.pem
  openssl pkey -in $key.key -outform DER -out $key-old.der
done
openssl pkey -in rsa.key -traditional -aes256 $secret -out rsa-old-aes.pem
openssl pkey -in ec.key -traditional -des3 $secret -out ec-old-des.pem
openssl pkcs8 -topk8 -in rsa.key -nocrypt -outform DER -out rsa.der
openssl pkcs8 -topk8 -in rsa.key -v2 aes256 $secret -out rsa-aes.pem
openssl pkcs8 -topk8 -in rsa.key -v2 des3 $secret -out rsa-des.pem
openssl pkcs8 -topk8 -in ec.key -v2 aes128 -v2prf hmacWithSHA1 $secret -out ec-sha1.pem
openssl pkcs8 -topk8 -in ec.key -v1 PBE-SHA1-3DES $secret -out ec-v1.pem
openssl pkcs8 -topk8 -in ec.key -scrypt $secret -out ec-scrypt.pem
openssl pkcs12 -export -in ec.crt -inkey ec.key $secret -out ec.p12
cat ec.key ec.crt > both.pem
cp ec.key shared.key
chmod 644 shared.key

printf '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=1\n' > ca.cnf
: > index
revoke='openssl ca -config ca.cnf -cert ca.crt -keyfile ca.key'
$revoke -gencrl -out empty.crl
$revoke -revoke server.crt
mkdir revoked
$revoke -gencrl -out revoked/server.crl
openssl rehash revoked
