"""The bundled scenarios, which `edgesim run NAME` finds from any folder."""
