package dev.porthole.database.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.cert.CRL;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A file of certificates, revocation lists or a key, in PEM or DER, and the parameter naming it.
 */
public record CredentialFile(String parameter, File file) {
  /** Its message gives the cause and the next step. */
  public static final class Unusable extends IOException {
    public Unusable(String message) {
      super(message);
    }
  }

  /**
   * Whether others than its owner may use a file, for which libpq refuses it.
   *
   * @param owner the user whose files a group may read, or empty
   */
  public static boolean isShared(Path path, String owner) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (view == null) {
      return false;
    }
    PosixFileAttributes file = view.readAttributes();
    return !PosixFilePermissions.toString(file.permissions())
        .matches(file.owner().getName().equals(owner) ? "....-----" : "...------");
  }

  byte[] bytes() throws IOException {
    if (!file.isFile()) {
      // The value is not shown, as it may be a key in place of its path.
      throw new Unusable(parameter + " names no file. Check the path, and make it absolute");
    }
    if (!file.canRead()) {
      throw unusable("cannot be read. Check its permissions");
    }
    return Files.readAllBytes(file.toPath());
  }

  /** The PEM blocks whose label ends so. Group 1 of each is what stands between its two lines. */
  List<MatchResult> blocks(String label) throws IOException {
    return Pattern.compile("(?s)-----BEGIN [A-Z\\d ]*" + label + "-----(.*?)-----END [^-]*-----")
        .matcher(new String(bytes(), ISO_8859_1))
        .results()
        .toList();
  }

  public List<X509Certificate> certificates() throws IOException {
    try {
      return some(
          CertificateFactory.getInstance("X.509").generateCertificates(only("CERTIFICATE")).stream()
              .map(X509Certificate.class::cast)
              .toList());
    } catch (GeneralSecurityException e) {
      throw unusable("holds no certificate. Give one in PEM or DER");
    }
  }

  public List<CRL> revocationLists() throws IOException {
    try {
      return some(List.copyOf(CertificateFactory.getInstance("X.509").generateCRLs(only("CRL"))));
    } catch (GeneralSecurityException e) {
      throw unusable("holds no revocation list. Give one in PEM or DER");
    }
  }

  private static <T> List<T> some(List<T> found) throws GeneralSecurityException {
    if (found.isEmpty()) {
      throw new GeneralSecurityException();
    }
    return found;
  }

  /** Java stops at a block of another kind, such as a key beside its certificate. */
  private InputStream only(String label) throws IOException {
    String pem = blocks(label).stream().map(MatchResult::group).collect(Collectors.joining("\n"));
    return new ByteArrayInputStream(pem.isEmpty() ? bytes() : pem.getBytes(ISO_8859_1));
  }

  public Unusable unusable(String fault) {
    return new Unusable(parameter + " " + file + " " + fault);
  }
}
