package dev.porthole.database;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** The engines of this build. It is a service, since the layers below {@code cli} import none. */
public interface EngineList {
  List<Engine> all();

  /** For reading locations. Its engines have none of the owner's settings. */
  static EngineList installed() {
    final class InstalledEngines {
      static final EngineList LIST = ServiceLoader.load(EngineList.class).findFirst().orElseThrow();
    }
    return InstalledEngines.LIST;
  }

  default Optional<Engine> find(String location) {
    return all().stream().filter(engine -> engine.recognizes(location)).findFirst();
  }
}
