# Put your values for the variables in a file named .env. docs/guide/home-server.md explains them.
services:
  newsblaster:
    build: .
    hostname: ${NEWSBLASTER_HOSTNAME:-localhost}  # the server's name, which the site then answers to
    ports:
      - ${NEWSBLASTER_PORT:-8000}:8000
    environment:
      TZ: ${TZ:-UTC}
      NEWSBLASTER_PASSWORD: ${NEWSBLASTER_PASSWORD:-}
    env_file:  # for other secrets that the config names
      - path: .env
        required: false
    volumes:
      - site:/site
    init: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 20s
    restart: unless-stopped
    # cpus: 2

volumes:
  site:
