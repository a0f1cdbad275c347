package dev.porthole.database.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Reads a key as OpenSSL writes it: PKCS#8, PKCS#1 or SEC 1, in PEM or DER, encrypted or not. Java
 * itself reads only PKCS#8, and not with Triple DES, which {@code openssl req} encrypts it with.
 */
final class PrivateKeyReader {
  private static final Pattern PEM_ENCRYPTION =
      Pattern.compile("(?s).*DEK-Info: *([\\w-]+),(\\p{XDigit}+)(.*)");

  // Object identifiers are the hex of their encoding.
  private static final String PBES2 = "2a864886f70d01050d";
  private static final String PBKDF2 = "2a864886f70d01050c";
  private static final Map<String, String> DIGESTS =
      Map.of(
          "2a864886f70d0207", "SHA1",
          "2a864886f70d0208", "SHA224",
          "2a864886f70d0209", "SHA256",
          "2a864886f70d020a", "SHA384",
          "2a864886f70d020b", "SHA512");

  private record CbcCipher(String pemName, String identifier, String algorithm, int keyBytes) {
    static CbcCipher named(String name) throws NoSuchAlgorithmException {
      return Stream.of(
              new CbcCipher("AES-128-CBC", "608648016503040102", "AES", 16),
              new CbcCipher("AES-192-CBC", "608648016503040116", "AES", 24),
              new CbcCipher("AES-256-CBC", "60864801650304012a", "AES", 32),
              new CbcCipher("DES-EDE3-CBC", "2a864886f70d0307", "DESede", 24))
          .filter(cipher -> name.equals(cipher.pemName) || name.equals(cipher.identifier))
          .findFirst()
          .orElseThrow(NoSuchAlgorithmException::new);
    }

    byte[] decrypt(byte[] key, byte[] vector, byte[] data) throws GeneralSecurityException {
      Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
      cipher.init(
          Cipher.DECRYPT_MODE,
          new SecretKeySpec(key, 0, keyBytes, algorithm),
          new IvParameterSpec(vector));
      return cipher.doFinal(data);
    }
  }

  private final CredentialFile file;
  private final String password;
  private boolean encrypted;

  PrivateKeyReader(CredentialFile file, String password) {
    this.file = file;
    this.password = password;
  }

  /** The private half of a certificate's key. */
  PrivateKey read(PublicKey certified) throws IOException {
    List<MatchResult> blocks = file.blocks("PRIVATE KEY");
    if (CredentialFile.isShared(file.file().toPath(), "root")) {
      throw file.unusable("can be used by others. Run chmod 600 on it");
    }
    try {
      DerValue key = DerValue.parse(blocks.isEmpty() ? file.bytes() : decode(blocks.getFirst()));
      if (key.part(0).isSequence()) {
        key = DerValue.parse(decryptPkcs8(key));
      }
      return paired(asPkcs8(key, certified), certified);
    } catch (NoSuchAlgorithmException e) {
      throw file.unusable(
          "uses an algorithm that Porthole lacks. Convert it with openssl pkey -aes256");
    } catch (GeneralSecurityException | RuntimeException e) {
      throw file.unusable(
          !encrypted
              ? "holds no private key. Give one in PEM or DER"
              : password.isEmpty()
                  ? "is encrypted. Give its password in sslpassword"
                  : "cannot be decrypted. Check sslpassword");
    }
  }

  /** The older formats lack only the algorithm, which the certificate has too. */
  private static DerValue asPkcs8(DerValue key, PublicKey certified) {
    return key.part(1).isSequence()
        ? key
        : DerValue.sequence(
            new DerValue(DerValue.INTEGER, new byte[1]),
            DerValue.parse(certified.getEncoded()).part(0),
            new DerValue(DerValue.OCTET_STRING, key.encoded()));
  }

  /** With another certificate's key, the server would only end the handshake. */
  private PrivateKey paired(DerValue pkcs8, PublicKey certified)
      throws IOException, NoSuchAlgorithmException {
    String algorithm = certified.getAlgorithm();
    KeyFactory keys = KeyFactory.getInstance(algorithm);
    Signature signature =
        Signature.getInstance(
            switch (algorithm) {
              case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> algorithm;
            });
    String fault = "is not the key of the certificate. Check sslkey and sslcert";
    try {
      PrivateKey key = keys.generatePrivate(new PKCS8EncodedKeySpec(pkcs8.encoded()));
      signature.initSign(key);
      signature.update((byte) 0);
      byte[] signed = signature.sign();
      signature.initVerify(certified);
      signature.update((byte) 0);
      if (signature.verify(signed)) {
        return key;
      }
    } catch (GeneralSecurityException e) {
      throw file.unusable(fault);
    }
    throw file.unusable(fault);
  }

  private byte[] decode(MatchResult block) throws GeneralSecurityException {
    Matcher header = PEM_ENCRYPTION.matcher(block.group(1));
    if (!header.matches()) {
      return Base64.getMimeDecoder().decode(block.group(1));
    }
    encrypted = true;
    byte[] vector = HexFormat.of().parseHex(header.group(2));
    // OpenSSL's EVP_BytesToKey: each digest is of the last one, the password and a salt.
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    byte[] key = new byte[32];
    for (int at = 0; at < key.length; at += 16) {
      md5.update(key, 0, at);
      md5.update(password.getBytes(UTF_8));
      md5.update(vector, 0, 8);
      md5.digest(key, at, 16);
    }
    return CbcCipher.named(header.group(1))
        .decrypt(key, vector, Base64.getMimeDecoder().decode(header.group(3)));
  }

  /** The structures are those of RFC 8018. */
  private byte[] decryptPkcs8(DerValue info) throws GeneralSecurityException, IOException {
    // A certificate starts with a sequence too.
    if (info.parts().size() != 2) {
      throw new GeneralSecurityException();
    }
    encrypted = true;
    if (!info.part(0).part(0).hex().equals(PBES2)) {
      EncryptedPrivateKeyInfo older = new EncryptedPrivateKeyInfo(info.encoded());
      return older
          .getKeySpec(
              SecretKeyFactory.getInstance(older.getAlgName())
                  .generateSecret(new PBEKeySpec(password.toCharArray())))
          .getEncoded();
    }
    DerValue derivation = info.part(0).part(1).part(0);
    DerValue encryption = info.part(0).part(1).part(1);
    if (!derivation.part(0).hex().equals(PBKDF2)) {
      throw new NoSuchAlgorithmException();
    }
    CbcCipher cipher = CbcCipher.named(encryption.part(0).hex());
    List<DerValue> settings = derivation.part(1).parts();
    String digest =
        settings.getLast().isSequence() ? DIGESTS.get(settings.getLast().part(0).hex()) : "SHA1";
    PBEKeySpec secret =
        new PBEKeySpec(
            password.toCharArray(),
            settings.get(0).content(),
            new BigInteger(settings.get(1).content()).intValueExact(),
            8 * cipher.keyBytes());
    return cipher.decrypt(
        SecretKeyFactory.getInstance("PBKDF2WithHmac" + digest).generateSecret(secret).getEncoded(),
        encryption.part(1).content(),
        info.part(1).content());
  }
}
