#!/usr/bin/env bash
# JupyterLab over a folder of documents. Usage: jupyter.sh PORT. Token "admin". Truth: run/jupyter-PORT/files (seed: the same under seed/)
. "$(dirname "$(realpath "$0")")/field-common.sh"
VENV=$ROOT/jupyter
[ -x "$VENV/bin/jupyter-lab" ] || { python3 -m venv "$VENV"; "$VENV/bin/pip" install -q --no-compile --prefer-binary jupyterlab==4.6.6; }
mkdir -p "$RUN/seed" "$RUN/settings/@jupyterlab/apputils-extension"; cd "$RUN"
for f in acme acme-ltd acme-ltd-old "budget 2026" globex initech müller zenith zenith-freight notes-{north,north-east,south,west} tmp-{1,10,11,2,3} scan-{001..045}; do echo "About $f" > "seed/$f.txt"; done
cp -r seed files
echo '{"fetchNews":"false","checkForUpdates":false}' > settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings
export JUPYTER_CONFIG_DIR=$RUN/config JUPYTER_DATA_DIR=$RUN/data JUPYTERLAB_SETTINGS_DIR=$RUN/settings JUPYTERLAB_WORKSPACES_DIR=$RUN/workspaces
exec "$VENV/bin/jupyter-lab" --allow-root --no-browser --ip 127.0.0.1 --port "$PORT" --ServerApp.port_retries=0 --IdentityProvider.token=admin --ServerApp.root_dir=files \
  --FileContentsManager.delete_to_trash=False --ServerApp.terminals_enabled=False --LabApp.extension_manager=readonly --LabApp.news_url=None --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
